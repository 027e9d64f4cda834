/* Writes a checkpoint at each step and reads the last one back, in regions of their own.
 *
 *     cc -I$PREFIX/include annotated.c -o annotated
 *     iosonde run -o demo.iosonde -- ./annotated
 *     iosonde summary demo.iosonde
 */
#include <iosonde/iosonde.h>
#include <stdio.h>

enum { CELLS = 1000, STEPS = 3 };

static double field[CELLS];

static int checkpoint(void)
{
    iosonde_begin("checkpoint");
    FILE *file = fopen("state", "wb");
    int is_saved = file && fwrite(field, sizeof field, 1, file) == 1;
    is_saved = file && !fclose(file) && is_saved;
    iosonde_end("checkpoint");
    return is_saved;
}

static int restart(void)
{
    iosonde_begin("restart");
    FILE *file = fopen("state", "rb");
    int is_loaded = file && fread(field, sizeof field, 1, file) == 1;
    if (file)
        fclose(file);
    iosonde_end("restart");
    return is_loaded;
}

int main(void)
{
    iosonde_id solved = iosonde_register("solved");
    for (int step = 0; step < STEPS; step++) {
        iosonde_phase(step);
        iosonde_time start = iosonde_now();
        iosonde_note_begin("solving");
        field[step] = step;
        iosonde_note_end("converged");
        iosonde_span(solved, start, iosonde_now(), "direct");
        iosonde_instant_id(solved);
        iosonde_data(step - 1);
        iosonde_memory();
        if (!checkpoint())
            return 1;
    }
    iosonde_note("restarting");
    iosonde_pause();
    int is_loaded = restart();
    iosonde_resume();
    return !is_loaded;
}

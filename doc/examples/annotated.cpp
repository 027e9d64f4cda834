// Writes a checkpoint at each step and reads the last one back, in scoped regions.
//
//     c++ -I$PREFIX/include annotated.cpp -o annotated
//     iosonde run -o demo.iosonde -- ./annotated
//     iosonde summary demo.iosonde
#include <fstream>
#include <iosonde/iosonde.hpp>
#include <vector>

static std::vector<char> field(8000);

static bool checkpoint()
{
    iosonde::region region("checkpoint");
    std::ofstream file("state", std::ios::binary);
    return file.write(field.data(), field.size()).flush().good();
}

static bool restart()
{
    iosonde::region region("restart");
    std::ifstream file("state", std::ios::binary);
    return file.read(field.data(), field.size()).good();
}

int main()
{
    const iosonde_id solved = iosonde_register("solved");
    for (int step = 0; step < 3; step++) {
        iosonde_phase(step);
        const iosonde_time start = iosonde_now();
        iosonde::note note("solving");
        field[step]++;
        note.end("converged");
        iosonde_span(solved, start, iosonde_now(), "direct");
        iosonde_instant_id(solved);
        iosonde_data(step - 1);
        iosonde_memory();
        if (!checkpoint())
            return 1;
    }
    iosonde_note("restarting");
    iosonde_pause();
    const bool is_loaded = restart();
    iosonde_resume();
    return !is_loaded;
}

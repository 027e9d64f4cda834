GENERATOR = \
	maint/generate \
	maint/generator/__init__.py \
	maint/generator/counters.py \
	maint/generator/emit_counters.py \
	maint/generator/emit_wrappers.py \
	maint/generator/shown.py \
	maint/generator/source.py \
	maint/generator/spec.py
GENERATE = $(PYTHON) $(srcdir)/maint/generate

ALL_TABLES = runtime/shared.counters $(COUNTER_TABLES) runtime/heatmap.counters
TABLE_PATHS = $(addprefix $(srcdir)/,$(ALL_TABLES))

BUILT_SOURCES += generated/counters.h generated/schema.c $(SPECS:%.spec=generated/%-wrappers.c)
EXTRA_DIST += $(GENERATOR) $(SPECS) $(ALL_TABLES) maint/check maint/demo maint/setup.sh

generated/%-wrappers.c: %.spec $(GENERATOR)
	$(AM_V_GEN)$(GENERATE) wrappers $< -o $@

generated/counters.h: $(ALL_TABLES) $(GENERATOR)
	$(AM_V_GEN)$(GENERATE) counters $(TABLE_PATHS) -o $@

generated/schema.c: $(ALL_TABLES) $(GENERATOR)
	$(AM_V_GEN)$(GENERATE) schema $(TABLE_PATHS) -o $@

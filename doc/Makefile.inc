dist_man1_MANS = doc/man/iosonde.1
dist_man1_MANS += doc/man/iosonde-config.1
dist_man1_MANS += doc/man/iosonde-diff.1
dist_man1_MANS += doc/man/iosonde-conflicts.1
dist_man1_MANS += doc/man/iosonde-convert.1
dist_man1_MANS += doc/man/iosonde-doctor.1
dist_man1_MANS += doc/man/iosonde-export.1
dist_man1_MANS += doc/man/iosonde-jobs.1
dist_man1_MANS += doc/man/iosonde-merge.1
dist_man1_MANS += doc/man/iosonde-mklogdirs.1
dist_man1_MANS += doc/man/iosonde-parse.1
dist_man1_MANS += doc/man/iosonde-recover.1
dist_man1_MANS += doc/man/iosonde-report.1
dist_man1_MANS += doc/man/iosonde-run.1
dist_man1_MANS += doc/man/iosonde-summary.1
dist_man1_MANS += doc/man/iosonde-trace.1
dist_man3_MANS = doc/man/iosonde-log.3

# It keeps the tree's layout, so that its links and the man pages' names for it hold.
MANUAL = $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/doc/*.md $(srcdir)/doc/examples/[a-z]*))
nobase_doc_DATA = README.md LICENSE doc/report.png $(MANUAL)
EXTRA_DIST += doc/report.png $(MANUAL)

# The page's tables are generated; what comes before their marker is written by hand.
CLEANFILES += counters.md
counters.md: doc/counters.md $(ALL_TABLES) $(GENERATOR)
	$(AM_V_GEN)sed '/^<!-- Generated/q' $(srcdir)/doc/counters.md >$@.new && echo >>$@.new && \
		$(GENERATE) manual $(TABLE_PATHS) >>$@.new && mv $@.new $@

update-manual: counters.md
	cp counters.md $(srcdir)/doc/counters.md
.PHONY: update-manual

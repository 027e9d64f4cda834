PAGE = $(srcdir)/util/report/page
PAGE_FILES = $(wildcard $(PAGE)/*.html $(PAGE)/*.css $(PAGE)/*.js)
EXTRA_DIST += $(PAGE_FILES)
BUILT_SOURCES += generated/report-page.inc
CLEANFILES += generated/report-page.inc

# Each file that the template links to takes the place of its link, and the result becomes a C array.
generated/report-page.inc: $(PAGE_FILES)
	@$(MKDIR_P) generated
	$(AM_V_GEN)LC_ALL=C $(AWK) -F '"' -v page='$(PAGE)' ' \
		function embed(tag, name,    line, status) { \
			print "<" tag ">"; \
			while ((status = getline line <(page "/" name)) > 0) print line; \
			if (status < 0) exit 1; \
			print "</" tag ">" } \
		/<script src=/ { embed("script", $$2); next } \
		/<link rel="stylesheet"/ { embed("style", $$4); next } \
		{ print }' $(PAGE)/index.html >$@.html && \
		od -An -v -to1 $@.html | sed "s/[0-7][0-7]*/'\\\\&',/g" >$@.new && rm $@.html && mv $@.new $@

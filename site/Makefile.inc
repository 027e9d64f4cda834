# These files hold paths. Each is made twice: for the build tree, and in site/installed/.
PROFILES = $(foreach name,cc cxx f cc-static cxx-static f-static,share/iosonde/mpi-profile/iosonde-$(name).conf)
SITE_FILES = $(PROFILES) lib/pkgconfig/iosonde.pc lib/pkgconfig/iosonde-log.pc \
	share/iosonde/flags.sh share/iosonde/with-iosonde share/modulefiles/iosonde/$(VERSION)
SITE_TEMPLATES = site/flags.sh.in site/iosonde.pc.in site/modulefile.in site/profile.conf.in \
	site/iosonde-log.pc.in site/with-iosonde.in

# $(call site_path,INSTALLED,IN-BUILD-TREE)
site_path = $(if $(filter site/installed/%,$@),$(1),$(abs_builddir)/$(2))
FILL_IN = $(MKDIR_P) $(@D) && sed -e 's|@version[@]|$(VERSION)|g' \
	-e 's|@bindir[@]|$(call site_path,$(bindir),bin)|g' \
	-e 's|@libdir[@]|$(call site_path,$(libdir),lib)|g' \
	-e 's|@includedir[@]|$(call site_path,$(includedir),include)|g' \
	-e 's|@mandir[@]|$(call site_path,$(mandir),share/man)|g' \
	-e 's|@pkgdatadir[@]|$(call site_path,$(pkgdatadir),share/iosonde)|g' \
	-e 's|@kind[@]|$(if $(filter %-static.conf,$@),static,dynamic)|' \
	-e 's|@language[@]|$(word 2,$(subst -, ,$(basename $(@F))))|' $(filter %.in,$^) >$@

both = $(1) $(addprefix site/installed/,$(1))
$(call both,$(PROFILES)): site/profile.conf.in
$(call both,lib/pkgconfig/iosonde.pc): site/iosonde.pc.in
$(call both,lib/pkgconfig/iosonde-log.pc): site/iosonde-log.pc.in
$(call both,share/iosonde/flags.sh): site/flags.sh.in
$(call both,share/iosonde/with-iosonde): site/with-iosonde.in
$(call both,share/modulefiles/iosonde/$(VERSION)): site/modulefile.in
$(call both,$(SITE_FILES)): site/paths
	$(AM_V_GEN)$(FILL_IN) $(if $(filter %/with-iosonde,$@),&& chmod +x $@)

# It changes only when they do, as under `make install prefix=DIR`.
SITE_PATHS = $(VERSION) $(abs_builddir) $(bindir) $(libdir) $(includedir) $(mandir) $(pkgdatadir)
site/paths: FORCE
	@$(MKDIR_P) site && { echo '$(SITE_PATHS)' | cmp -s - $@ || echo '$(SITE_PATHS)' >$@; }
FORCE:
.PHONY: FORCE

noinst_DATA = $(SITE_FILES)
profiledir = $(pkgdatadir)/mpi-profile
profile_DATA = $(addprefix site/installed/,$(PROFILES))
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = $(addprefix site/installed/lib/pkgconfig/,iosonde.pc iosonde-log.pc)
pkgdata_DATA = site/installed/share/iosonde/flags.sh
pkgdata_SCRIPTS = site/installed/share/iosonde/with-iosonde
modulefiledir = $(datadir)/modulefiles/iosonde
modulefile_DATA = site/installed/share/modulefiles/iosonde/$(VERSION)
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = site/iosonde.bash

CLEANFILES += $(call both,$(SITE_FILES)) site/paths
EXTRA_DIST += $(SITE_TEMPLATES)

# Only those that are ours alone, and only if they are empty.
uninstall-hook:
	-for directory in '$(profiledir)' '$(pkgdatadir)' '$(modulefiledir)' '$(linkdir)' '$(annotationdir)' \
		'$(docdir)/doc/examples' '$(docdir)/doc' '$(docdir)'; do \
		rmdir "$(DESTDIR)$$directory" 2>/dev/null; done; true

EXTRA_DIST += site/installcheck
installcheck-local:
	test -f '$(docdir)/README.md' && test -f '$(docdir)/doc/findings.md'
	PATH='$(bindir)':$$PATH $(srcdir)/site/installcheck '$(pkgdatadir)' '$(abs_builddir)/config.h' $(CC)

i18n.gettext('memscope', preset: 'glib')

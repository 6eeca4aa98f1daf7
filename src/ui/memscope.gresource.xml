<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/memscope/Memscope">
    <file>dialogs/charts-window.ui</file>
    <file>dialogs/export-window.ui</file>
    <file>dialogs/report-window.ui</file>
    <file>pages/run-row.ui</file>
    <file>pages/gpu-tuning-view.ui</file>
    <file>pages/ram-tuning-view.ui</file>
    <file>widgets/side-by-side-view.ui</file>
    <file>dialogs/share-window.ui</file>
    <file>widgets/result-list.ui</file>
    <file>widgets/result-row.ui</file>
    <file>pages/results-page.ui</file>
    <file>pages/hardware-page.ui</file>
    <file>widgets/answer-headline.ui</file>
    <file>widgets/answer-row.ui</file>
    <file>widgets/sidebar.ui</file>
    <file>pages/suite-view.ui</file>
    <file>pages/start-view.ui</file>
    <file>pages/soak-view.ui</file>
    <file>pages/stability-page.ui</file>
    <file>style.css</file>
    <file>app/window.ui</file>
  </gresource>
  <gresource prefix="/org/memscope/Memscope/icons/scalable/actions">
    <file alias="ms-check-symbolic.svg">icons/ms-check-symbolic.svg</file>
    <file alias="ms-hardware-symbolic.svg">icons/ms-hardware-symbolic.svg</file>
    <file alias="ms-options-symbolic.svg">icons/ms-options-symbolic.svg</file>
    <file alias="ms-overview-symbolic.svg">icons/ms-overview-symbolic.svg</file>
    <file alias="ms-sidebar-symbolic.svg">icons/ms-sidebar-symbolic.svg</file>
    <file alias="ms-stability-symbolic.svg">icons/ms-stability-symbolic.svg</file>
    <file alias="ms-tuning-symbolic.svg">icons/ms-tuning-symbolic.svg</file>
  </gresource>
</gresources>

#include "commands/commands.h"

const struct bs_command *const bs_commands[] = {
    &bs_run_command,    &bs_report_command,  &bs_why_command,     &bs_optimize_command,
    &bs_export_command, &bs_diff_command,    &bs_compare_command, &bs_check_command,
    &bs_trend_command,  &bs_history_command, &bs_upload_command,  &bs_flags_command,
    &bs_path_command,   &bs_doctor_command,  &bs_adapter_command, nullptr};

extends Logger
## Keeps the first script error of the main thread, until the addon clears the list.

var heard: Array


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var is_main := OS.get_thread_caller_id() == OS.get_main_thread_id()
	if is_main and error_type == ERROR_TYPE_SCRIPT and heard.is_empty():
		heard.append("%s:%d: %s" % [file, line, rationale if rationale else code])

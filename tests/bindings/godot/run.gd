extends Node
## Runs each `test_` function of the suites that are named after `--`, on a suite of its own.

const Suite := preload("suite.gd")


## An error stops a test without a word to its caller, so the log is the judge of that.
class Errors:
	extends Logger
	var texts: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_script_backtraces: Array[ScriptBacktrace]
	) -> void:
		texts.append(code + rationale)


func _ready() -> void:
	var errors := Errors.new()
	OS.add_logger(errors)
	var passed := 0
	var failed := 0
	for suite_name in OS.get_cmdline_user_args():
		var script: GDScript = load("res://suites/%s.gd" % suite_name)
		if not script or not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			var suite: Suite = script.new()
			suite.logged = errors.texts
			add_child(suite)
			await suite.call(method.name)
			var faults := suite.verdict()
			suite.queue_free()
			print("%s %s.%s" % ["FAILED" if faults else "ok", suite_name, method.name])
			for fault in faults:
				print("    ", fault)
			failed += 1 if faults else 0
			passed += 0 if faults else 1
			errors.texts.clear()
	OS.remove_logger(errors)
	print("%d passed, %d failed" % [passed, failed])
	get_tree().quit(0 if passed and not failed else 1)

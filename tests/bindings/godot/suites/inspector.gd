extends "../suite.gd"
## The inspector, on a port of this machine that the system picks.


func fetch(address: String, headers := [], body := "") -> String:
	var request := HTTPRequest.new()
	add_child(request)
	var method := HTTPClient.METHOD_POST if body else HTTPClient.METHOD_GET
	request.request(address, headers, method, body)
	var reply: Array = await request.request_completed
	same(reply[1], 200)
	return reply[3].get_string_from_utf8()


## Makes a call as the page does.
func ask(address: String, name: String, question: Dictionary) -> String:
	var page := await fetch(address)
	var token := page.get_slice('"brevet-token" content="', 1).get_slice('"', 0)
	var headers := ["X-Brevet-Token: " + token]
	return await fetch(address + "api/" + name, headers, JSON.stringify(question))


func test_it_serves_the_page_until_it_is_detached() -> void:
	begin()
	var address := brevet.attach(0)
	var request := HTTPRequest.new()
	add_child(request)
	request.request(address)
	var reply: Array = await request.request_completed
	same(reply[1], 200)
	contains(reply[3].get_string_from_utf8(), "<html")
	refused(brevet.attach(0), "usage", "attached already")
	brevet.detach()
	request.request(address)
	reply = await request.request_completed
	same(reply[0], HTTPRequest.RESULT_CANT_CONNECT)


func test_a_command_from_the_pages_console_reaches_the_game() -> void:
	begin()
	await ask(brevet.attach(0), "eval", {"source": "unit:heal(3)", "unit": 2})
	same(commands[0].slice(0, 2), ["unit.heal", {"unit": 2, "hp": 3}])


func test_the_page_has_the_games_files_and_looks() -> void:
	brevet.page_files = {"main.js": "hello()"}
	brevet.answer("unit.maker", func(_unit: int) -> int: return 0)
	brevet.answer("facts", func(unit: int) -> Array: return ["number %d" % unit])
	begin()
	var address := brevet.attach(0)
	same(await fetch(address + "game/main.js"), "hello()")
	contains(await ask(address, "unit", {"id": 2}), "number 2")


func test_it_opens_by_itself_only_when_asked() -> void:
	begin()
	contains(brevet.attach(0), "127.0.0.1")
	brevet.inspector = 1
	begin()
	refused(brevet.attach(0), "usage", "attached already")


func test_one_that_is_read_only_takes_up_no_edit() -> void:
	write_pack("user://edits/fixed", 1)
	brevet.packs = [PROBE, "user://edits/fixed"]
	brevet.live_edits = true
	begin()
	brevet.attach(0, true)
	write("user://edits/fixed/a.lua", boost(2))
	await get_tree().create_timer(1).timeout
	same(brevet.stat(2, "firepower", 100), 101.0)
	brevet.detach()
	await until(func() -> bool: return brevet.stat(2, "firepower", 100) == 102)


## The engine's exit code is the rest of this test.
func test_the_engine_quits_with_one_attached() -> void:
	var kept := Brevet.new()
	kept.game = brevet.game
	kept.packs = brevet.packs
	get_tree().root.add_child.call_deferred(kept)
	kept.start()
	contains(kept.attach(0), "127.0.0.1")

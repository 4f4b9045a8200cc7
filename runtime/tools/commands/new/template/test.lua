-- The game's own program runs this, with its `test` command.
test("a unit drills every five seconds", function(t)
  local recruit = t:spawn(world.types()[1])

  t:run(seconds(10))

  t:equal(recruit:bonus("drill").state.drills, 2)
end)

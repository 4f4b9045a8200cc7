bonus("blast_credit", {
  summary = "Its killer is credited with the harm that its death blast does",
  before = {
    unit_exploding = function(_, blast)
      blast.attacker = blast.killer
    end,
  },
})

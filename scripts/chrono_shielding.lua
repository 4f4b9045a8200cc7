-- The rule `chrono_hazard` asks each transport whether it holds this.
bonus("chrono_shielding", { summary = "Its passengers survive a chronoshift" })

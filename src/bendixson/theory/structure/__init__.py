"""The facts about a game that theorems ask for: who hears whom, signs, symmetry and dominance."""

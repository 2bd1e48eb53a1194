"""Games, profiles and payoff storage."""

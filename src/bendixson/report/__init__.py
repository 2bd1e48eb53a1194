"""Pictures, the one-command report, and its page."""

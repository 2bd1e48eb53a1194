"""Published figures and numbers, computed again through the public interface."""

"""The version that reports record, also from a checkout that is not installed."""

VERSION = "0.1.0"

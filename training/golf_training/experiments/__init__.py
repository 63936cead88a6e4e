"""Many runs of one config: a sweep draws their settings, and an experiment tries each with several seeds."""

"""The models that speak and transcribe: behind the OpenAI protocol, or on this machine."""

"""The workers of one run, which learn together by `torch.distributed`."""

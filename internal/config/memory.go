package config

func (r *resolver) memory(_ *Memory) {}

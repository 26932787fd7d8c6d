package main

import "lowtide/scripts/bench/pipelinebench"

func init() { suites["pipeline"] = pipelinebench.Run }

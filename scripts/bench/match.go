package main

import "lowtide/scripts/bench/matchbench"

func init() { suites["match"] = matchbench.Run }

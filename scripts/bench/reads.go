package main

import "lowtide/scripts/bench/readbench"

func init() { suites["reads"] = readbench.Run }

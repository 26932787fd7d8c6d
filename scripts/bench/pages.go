package main

import "lowtide/scripts/bench/pagebench"

func init() { suites["pages"] = pagebench.Run }

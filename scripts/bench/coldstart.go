package main

import "lowtide/scripts/bench/coldstart"

func init() { suites["cold-start"] = coldstart.Run }

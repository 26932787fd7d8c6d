package main

import "lowtide/scripts/bench/alertbench"

func init() { suites["alerts"] = alertbench.Run }

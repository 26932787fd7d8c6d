package main

import "lowtide/scripts/bench/feedbench"

func init() {
	suites["feed-read"] = feedbench.Run
	suites["feed-daily"] = feedbench.Daily
}

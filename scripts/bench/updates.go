package main

import "lowtide/scripts/bench/updatebench"

func init() {
	suites["pipeline"], suites["flink"], suites["live"] = updatebench.Pipeline, updatebench.Flink, updatebench.Live
	suites["growth"], suites["soak"] = updatebench.Growth, updatebench.Soak
	suites["memory"] = updatebench.Memory
	lengthy["growth"], lengthy["soak"] = true, true
}

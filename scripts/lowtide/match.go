package main

type matchCommands struct{}

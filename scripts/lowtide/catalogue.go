package main

type catalogueCommands struct{}

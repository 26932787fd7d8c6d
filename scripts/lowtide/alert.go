package main

type alertCommands struct{}

package dev.heatsink.heat;

/** An SDK instance's connection, and the version of the directory that it last said it has. */
public record Sdk(Caller caller, int port, long directoryVersion) {}

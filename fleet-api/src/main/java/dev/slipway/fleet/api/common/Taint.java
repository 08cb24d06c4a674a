package dev.slipway.fleet.api.common;

/** Keeps workloads that do not tolerate it away from a cluster. */
public record Taint(String key, String value, String effect, String timeAdded) {}

package dev.slipway.fleet.place;

/** Why a cluster was taken, or at which step it was dropped, in plain words. */
public record Verdict(String cluster, boolean taken, String reason) {}

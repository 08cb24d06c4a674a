package dev.slipway.fleet.kinds;

/**
 * How far a member's controller has come with the spec that its copy has now. Health alone does not
 * tell: old pods keep a workload healthy while its new ones cannot start.
 *
 * @param stalled whether the controller has given up
 * @param generation of the copy; 0 for a kind whose status is about none
 */
public record Uptake(boolean done, boolean stalled, long generation) {}

package dev.slipway.components.chart;

import dev.slipway.core.download.Artifact;

/**
 * One version of a chart, at its maker's URL.
 *
 * @param version as its {@code Chart.yaml} spells it
 */
public record Chart(String title, String version, Artifact archive) {}

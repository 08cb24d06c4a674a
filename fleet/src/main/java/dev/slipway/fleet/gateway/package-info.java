/** Serves Karmada's Cluster kind as an aggregated API, over the private kind that stores it. */
@NullMarked
package dev.slipway.fleet.gateway;

import org.jspecify.annotations.NullMarked;

/** The taints that people and policies put on clusters. */
@NullMarked
package dev.slipway.fleet.taint;

import org.jspecify.annotations.NullMarked;

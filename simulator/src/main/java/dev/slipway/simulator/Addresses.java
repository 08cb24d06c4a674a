package dev.slipway.simulator;

import dev.slipway.core.json.Json;
import dev.slipway.kube.control.Cache;
import dev.slipway.kube.control.Index;
import dev.slipway.kube.object.KubeObject;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Hands out addresses that no object in a cache has. */
final class Addresses {
  private final Index<String, KubeObject> holders;
  private final int size;
  private final IntFunction<String> address;
  private int cursor;

  /**
   * A pool of {@code size} addresses.
   *
   * @param field the JSON pointer to an object's address
   * @param address the address at each place in the pool
   */
  Addresses(Cache<KubeObject> cache, String field, int size, IntFunction<String> address) {
    this.holders =
        cache.index(
            object ->
                Stream.of(Json.text(object.json().at(field)))
                    .filter(held -> !held.isEmpty())
                    .toList());
    this.size = size;
    this.address = address;
  }

  /** Goes round the pool, so an address is not offered again while its write is under way. */
  synchronized String next() {
    for (int tried = 0; tried < size; tried++) {
      String candidate = address.apply(cursor);
      cursor = (cursor + 1) % size;
      if (holders.get(candidate).isEmpty()) {
        return candidate;
      }
    }
    throw new IllegalStateException("all " + size + " addresses are taken");
  }
}

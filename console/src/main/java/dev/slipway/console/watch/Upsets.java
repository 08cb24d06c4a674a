package dev.slipway.console.watch;

import dev.slipway.console.rows.WorkloadRow;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where trouble has come or gone since the doctor last looked. */
public final class Upsets {
  /** Stands for the hub among the names of members. */
  public static final String HUB = "";

  private final Set<String> places = ConcurrentHashMap.newKeySet();

  public boolean at(String place) {
    return places.contains(place);
  }

  public void clear(String place) {
    places.remove(place);
  }

  /** All that upsets a member is news on the hub too. */
  void note(Set<String> members) {
    places.addAll(members);
    places.add(HUB);
  }

  void compare(@Nullable WorkloadRow before, @Nullable WorkloadRow now) {
    Set<String> was = before == null ? Set.of() : before.troubled();
    Set<String> is = now == null ? Set.of() : now.troubled();
    if (!was.equals(is) || isUnplaced(before) != isUnplaced(now)) {
      note(
          Stream.concat(was.stream(), is.stream())
              .filter(member -> was.contains(member) != is.contains(member))
              .collect(Collectors.toSet()));
    }
  }

  private static boolean isUnplaced(@Nullable WorkloadRow row) {
    return row != null && !row.unplaced().isEmpty();
  }
}

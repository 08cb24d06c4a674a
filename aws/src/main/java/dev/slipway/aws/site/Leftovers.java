package dev.slipway.aws.site;

import dev.slipway.aws.boot.Boot;
import dev.slipway.aws.boot.BootFile;
import dev.slipway.aws.roll.Census;
import dev.slipway.aws.roll.Member;
import dev.slipway.aws.store.Store;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What instances that are gone have left in the store. */
final class Leftovers {
  private Leftovers() {}

  /** For a cluster whose groups all launch from the current boot files. */
  static void prune(Grounds grounds, Lookout lookout, Boot boot) throws InterruptedException {
    Store store = grounds.store();
    // Listed first: an instance that reports later is in the census too.
    List<String> reports = store.list(grounds.layout().status());
    Census census = lookout.look(false);
    Set<String> alive = census.members().map(Member::id).collect(Collectors.toSet());
    reports.stream()
        .filter(key -> !alive.contains(key.substring(key.lastIndexOf('/') + 1)))
        .forEach(store::delete);
    if (census.members().allMatch(member -> member.outdated().isEmpty())) {
      List<String> current = boot.files().stream().map(BootFile::key).toList();
      store.list(grounds.layout().root() + "boot/").stream()
          .filter(key -> !current.contains(key))
          .forEach(store::delete);
    }
  }
}

package dev.slipway.console;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** One page in Chromium. Its parts are found by role and name, as a screen reader finds them. */
record Tab(Page page, List<String> complaints) {
  /** Notes every request for another origin, every script error and every breach of the policy. */
  static Tab watching(Page page, String url) {
    String origin = url.substring(0, url.indexOf('#'));
    List<String> complaints = new CopyOnWriteArrayList<>();
    page.onRequest(
        request -> {
          if (!request.url().startsWith(origin) || request.url().contains("token")) {
            complaints.add("a request for " + request.url());
          }
        });
    page.onPageError(complaints::add);
    page.onDialog(
        dialog -> {
          complaints.add("a dialog: " + dialog.message());
          dialog.dismiss();
        });
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error")
              && !message.text().startsWith("Failed to load resource")) {
            complaints.add(message.text());
          }
        });
    page.navigate(url);
    return new Tab(page, complaints);
  }

  Locator status() {
    return page.getByRole(AriaRole.STATUS);
  }

  Locator alarm() {
    return page.getByRole(AriaRole.ALERT);
  }

  Locator grid() {
    return page.getByRole(AriaRole.GRID);
  }

  Locator view() {
    return page.getByRole(AriaRole.MAIN);
  }

  Locator details() {
    return page.getByRole(AriaRole.COMPLEMENTARY);
  }

  Locator link(String name) {
    return page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(name));
  }

  Locator row(String workload) {
    return page.getByRole(AriaRole.ROW)
        .filter(
            new Locator.FilterOptions()
                .setHas(page.getByText(workload, new Page.GetByTextOptions().setExact(true))));
  }

  /** The cell of a workload's row that has this in its spoken name. */
  Locator cell(String workload, String words) {
    return row(workload)
        .getByRole(AriaRole.GRIDCELL, new Locator.GetByRoleOptions().setName(words));
  }

  /** The cell that the grid names as having its cursor. */
  Locator cursor() {
    return page.locator("#" + grid().getAttribute("aria-activedescendant"));
  }

  void press(String... keys) {
    Stream.of(keys).forEach(page.keyboard()::press);
  }

  /** Into target/shots, for people to look at. */
  void photograph(String name) {
    page.screenshot(
        new Page.ScreenshotOptions().setPath(Path.of("target", "shots", name + ".png")));
  }
}

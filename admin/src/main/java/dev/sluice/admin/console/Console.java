package dev.sluice.admin.console;

import dev.sluice.common.runtime.Site;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import java.util.List;

/** The console's files. They hold no data, so loading them takes no key. */
public final class Console {
  private static final List<String> ASSETS =
      List.of(
          "api.js",
          "allow-list.js",
          "audits.js",
          "chart.js",
          "console.css",
          "create.js",
          "dom.js",
          "format.js",
          "forms.js",
          "journal.js",
          "logo.svg",
          "main.js",
          "overview.js",
          "reservations.js",
          "rules.js",
          "sale.js",
          "sales.js",
          "stock.js");

  private Console() {}

  /** Serves the page at {@code /} and its files below {@code /console/}. */
  public static void mount(Router router) {
    serve(router, "/", "index.html");
    ASSETS.forEach(name -> serve(router, "/console/" + name, name));
  }

  private static void serve(Router router, String path, String name) {
    Handler<HttpServerRequest> file = Site.file(Console.class, name);
    router.get(path).handler(context -> file.handle(context.request()));
  }
}

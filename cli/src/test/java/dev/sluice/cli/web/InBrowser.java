package dev.sluice.cli.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.SharedShop;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The base of tests that share one {@link Browser}. A script error on a page fails its test. */
abstract class InBrowser extends SharedShop {
  /** Markup as a SKU and as a buyer, which every page must show as it is. */
  static final String SKU = "<script>alert(1)</script>";

  static final String BUYER = "<script>\"ann\" & co";

  static Browser browser;

  @RegisterExtension
  static final BeforeAllCallback START =
      context ->
          browser =
              context
                  .getRoot()
                  .getStore(ExtensionContext.Namespace.GLOBAL)
                  .getOrComputeIfAbsent(Browser.class);

  @AfterEach
  void thePageHadNoErrors() {
    browser.leave();
    assertThat(browser.errors()).isEmpty();
  }

  static void signIn(String key, String page) {
    browser.open(shop.admin().url() + "/#/" + page);
    browser.type("[name=key]", key);
    browser.click("Sign in");
    browser.see("#who", "Sign out");
  }
}

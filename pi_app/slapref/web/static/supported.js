// A browser that is too old for the page cannot parse this, and so goes on showing the notice.
document.documentElement?.classList.add("supported");

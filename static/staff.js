// The admin's theme takes every file input for its own widget, and writes the chosen file's name into the
// nearest text box. It leaves alone an input that says it has a listener already.
HTMLInputElement.prototype.hasChangeListener = true;

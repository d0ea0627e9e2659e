// Uses the page in Chromium as people would. All the tests share one browser and one server.
import './animations.js';
import './keeping.js';
import './models.js';
import './reference.js';
import './screens.js';
import './servers.js';

// The capabilities that wit/world.wit imports. A test passes its own in their place.

export * as log from 'inquest:plugin/log@1.1.0';

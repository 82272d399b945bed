package cart

const MaxItems = 99

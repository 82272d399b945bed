-- The clinic's tables.

CREATE TABLE IF NOT EXISTS `owners` (
  id INT(4) NOT NULL,
  key VARCHAR(20),
  "telephone" DECIMAL(10, 2),
  KEY by_phone (telephone),
  PRIMARY KEY (id)
);
CREATE UNIQUE INDEX owners_id ON owners (id);
ALTER TABLE ONLY [dbo].[pets] ADD owner_id INT;

INSERT INTO owners VALUES (1, 'it\'s; so', 'c:\');
insert into owners values (2, 'it''s');

COPY pets (name) FROM stdin;
O'Malley
\.

-- Counts the owners.
CREATE OR REPLACE FUNCTION total(since date) RETURNS int AS $body$
BEGIN RETURN 1; END;
$body$ LANGUAGE plpgsql;

CREATE TRIGGER stamp AFTER INSERT ON owners BEGIN
  SELECT CASE WHEN 1 THEN 2 END;
  DELETE FROM pets;
END;

DELIMITER $$
CREATE PROCEDURE tidy()
BEGIN
  DELETE FROM pets;
END$$
DELIMITER ;
DROP TABLE visits;
